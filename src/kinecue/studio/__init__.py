"""The studio: a local web page to record, label, train and watch, over a plain folder of takes."""
