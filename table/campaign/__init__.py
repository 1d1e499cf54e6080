"""A campaign: warbands, their vaults and their injuries, kept from game to game."""
