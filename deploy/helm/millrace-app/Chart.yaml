apiVersion: v2
name: millrace-app
description: A Millrace app, and the scaler that runs it from zero by its backlog.
version: 0.1.0
