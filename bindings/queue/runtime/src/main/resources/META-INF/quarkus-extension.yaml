name: Millrace Storage Queues
description: Storage queues as triggers and outputs
