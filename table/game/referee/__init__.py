"""The referee: it takes actions and dice, asks the rules, and saves each ruling."""
