name: Millrace Messaging
description: Azure Event Hubs for Reactive Messaging
