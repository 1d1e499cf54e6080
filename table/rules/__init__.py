"""The rules, as pure functions of a state, a step and the faces rolled."""
