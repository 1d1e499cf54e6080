// The words of the camera's page, and of the code that leads to it.

export const words = {
  capture: {
    starting: "Allow this page to use the camera.",
    running: "The camera is paused. Keep this page in front, and end any call.",
    insecure: "This address cannot use a camera. Scan the camera's code at the table's computer.",
    denied:
      "This page may not use the camera. Allow it in this site's settings, beside the address, and in the system's settings for this browser.",
    missing: "No camera is found. Plug it in, or pick another.",
    busy: "The camera will not start. Close other apps that use it.",
  },
  page: {
    connecting: "Connecting to the table…",
    silent: "The table does not answer. This page keeps trying.",
    silentAdvice:
      "Check that the table is running, and that this device is on its Wi-Fi. If both are so, scan its code again.",
    /** @param {number} place */
    camera: (place) => `Camera ${place}`,
    tray: "The tray's camera",
    unused: "Not sending",
    /** @param {number} width @param {number} height */
    size: (width, height) => `${width} × ${height}`,
    coarse: "This camera gives less than 1080p, so it suits only a small board.",
    upright: "Turn the phone on its side, unless the board's long side points away from it.",
    tap: "Tap this page once, so that it can keep the screen on.",
    sleeps: "This browser cannot keep the screen on. Set the screen never to lock by itself.",
    again: "Try again",
    takeOver: "Use this device instead",
    beFirst: "Make this the first camera",
    watchTray: "Watch the dice tray instead",
    watchBoard: "Watch the board instead",
    lens: "Camera",
    sharper: "Sharper picture, for a large board",
    board: "The board, as the table finds it",
    floor: "The part of the picture in which dice count",
  },
  invitation: {
    title: "Use a phone as the camera",
    trayTitle: "Use a phone as the dice tray's camera",
    open: "Show the camera's code",
    scan: "Scan this with a phone on the same Wi-Fi.",
    code: "The QR code of the camera's link",
    warning: "The phone will warn you. Go on as shown.",
    picture:
      "On an iPhone, tap Show Details, then visit this website, then Visit Website. On Android, tap Advanced, then Proceed.",
    why: "It warns because this computer signed its own certificate. The pictures come only here.",
    allow: "Then allow the camera, and stand the phone high beside the table.",
    allowForTray: "Then allow the camera, and stand the phone about 40 cm straight above the tray.",
    others: "If the phone cannot connect, try another of this computer's addresses:",
    offline: "This computer is on no network, so a phone cannot reach it. Join your Wi-Fi.",
    own: "Use this computer's camera",
    close: "Close",
  },
  guide: {
    title: "A phone",
    about: "Or this computer's browser. It needs no app.",
  },
};
