name: Millrace Blob Storage
description: Blob inputs and outputs for Millrace functions
