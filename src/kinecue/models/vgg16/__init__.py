"""The paper's model: frozen VGG16 convolutions over a picture of each window, and a dense head."""
