name: Millrace Azure Functions
description: Runs Event Hubs functions written for Azure Functions
