"""The scripts that make the weights that ship with the product."""
