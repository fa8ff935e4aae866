"""What the network is trained on: crops of the takes and of invented movements, as other sensors would see them."""
