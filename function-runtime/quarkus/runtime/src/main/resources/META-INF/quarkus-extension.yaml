name: Millrace functions
description: Finds annotated functions and calls them
