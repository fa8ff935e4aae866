"""Motion capture: markers, rigid bodies and rigs."""
