name: Millrace Cosmos DB
description: Cosmos DB as an output
