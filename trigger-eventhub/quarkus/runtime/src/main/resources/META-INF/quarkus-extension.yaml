name: Millrace Event Hubs
description: Runs annotated functions on Azure Event Hubs
