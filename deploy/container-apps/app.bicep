// An app on Azure Container Apps. The platform's own azure-eventhub rule scales it, from the checkpoints.

param name string
param location string = resourceGroup().location
param environmentId string
param image string

@description('The registry to pull from with the identity, or empty for a public image.')
param registry string = ''

@description('A user-assigned identity in this resource group, with the roles of an app.')
param identityName string

@description('The Event Hubs namespace, without its domain.')
param namespaceName string
param storageAccountName string
param container string = 'millrace'

@description('One { hub, consumerGroup } for each function.')
param functions array

@description('The backlog that asks for one more replica. Keep it above what a replica handles in 5 s, since checkpoints are that far behind.')
param backlogPerReplica int = 5000

@description('More than the partitions of the largest hub would be idle.')
param maxReplicas int = 4
param drainSeconds int = 20

resource identity 'Microsoft.ManagedIdentity/userAssignedIdentities@2023-01-31' existing = {
  name: identityName
}

resource app 'Microsoft.App/containerApps@2025-01-01' = {
  name: name
  location: location
  identity: {
    type: 'UserAssigned'
    userAssignedIdentities: { '${identity.id}': {} }
  }
  properties: {
    environmentId: environmentId
    configuration: {
      activeRevisionsMode: 'Single'
      registries: empty(registry) ? [] : [{ server: registry, identity: identity.id }]
    }
    template: {
      terminationGracePeriodSeconds: drainSeconds + 15
      containers: [
        {
          name: 'app'
          image: image
          resources: { cpu: json('0.5'), memory: '1Gi' }
          env: [
            { name: 'MILLRACE_CONNECTION', value: '${namespaceName}.servicebus.windows.net' }
            { name: 'MILLRACE_STORAGE', value: 'https://${storageAccountName}.blob.${environment().suffixes.storage}' }
            { name: 'MILLRACE_STORAGE_CONTAINER', value: container }
            { name: 'MILLRACE_DRAIN_TIME', value: '${drainSeconds}s' }
            { name: 'AZURE_CLIENT_ID', value: identity.properties.clientId }
          ]
          probes: [
            { type: 'Liveness', httpGet: { path: '/q/health/live', port: 8080 }, initialDelaySeconds: 10, periodSeconds: 15, timeoutSeconds: 12 }
            { type: 'Readiness', httpGet: { path: '/q/health/ready', port: 8080 }, periodSeconds: 5, timeoutSeconds: 5 }
          ]
        }
      ]
      scale: {
        minReplicas: 0
        maxReplicas: maxReplicas
        rules: [
          for (each, i) in functions: {
            name: 'backlog-${i}'
            custom: {
              type: 'azure-eventhub'
              identity: identity.id
              metadata: {
                // The rule looks for checkpoints under these names as they are, and we write them in lower case.
                eventHubNamespace: toLower(namespaceName)
                eventHubName: toLower(each.hub)
                consumerGroup: toLower(each.consumerGroup)
                storageAccountName: storageAccountName
                blobContainer: container
                checkpointStrategy: 'blobMetadata'
                unprocessedEventThreshold: string(backlogPerReplica)
              }
            }
          }
        ]
      }
    }
  }
}
