// An app on Azure Container Apps. The platform's own rules scale it: by checkpoints, queue lengths and requests.

param name string
param location string = resourceGroup().location
param environmentId string
param image string

@description('The registry to pull from with the identity, or empty for a public image.')
param registry string = ''

@description('Whether to give the identity the AcrPull role on that registry, which must then be in this resource group.')
param grantPull bool = false

@description('A user-assigned identity in this resource group, with the roles of an app.')
param identityName string

@description('The Event Hubs namespace, without its domain.')
param namespaceName string
param storageAccountName string

@description('Whether the app comes from Azure Functions, and so has its checkpoints in azure-webjobs-eventhub.')
param migrated bool = false
param container string = migrated ? 'azure-webjobs-eventhub' : 'millrace'

@description('Further variables, by name. They win over those that this file sets.')
param variables object = {}

@description('Variables whose values are secrets, by name.')
@secure()
param secrets object = {}

@description('The port to pass requests to: 7071 for HTTP functions, or 8080 for the routes of a Quarkus app. 0 is no ingress.')
param ingressPort int = 0

@description('Whether the ingress can be reached from outside the environment.')
param externalIngress bool = false

@description('The queues in that storage account that functions run on.')
param queues array = []

@description('One { hub, consumerGroup } for each function on a hub.')
param functions array = []

@description('The backlog that asks for one more replica. Keep it above what a replica handles in 5 s, since checkpoints are that far behind.')
param backlogPerReplica int = 5000

@description('More than the partitions of the largest hub would be idle.')
param maxReplicas int = 4

@description('Set 1 for an app with timers, or with windows or timers in its state. No rule here wakes an app for those.')
param minReplicas int = 0
param drainSeconds int = 20

resource identity 'Microsoft.ManagedIdentity/userAssignedIdentities@2023-01-31' existing = {
  name: identityName
}

resource acr 'Microsoft.ContainerRegistry/registries@2023-07-01' existing = if (grantPull) {
  name: split(registry, '.')[0]
}

resource pull 'Microsoft.Authorization/roleAssignments@2022-04-01' = if (grantPull) {
  name: guid(resourceGroup().id, registry, identityName, 'AcrPull')
  scope: acr
  properties: {
    roleDefinitionId: subscriptionResourceId('Microsoft.Authorization/roleDefinitions', '7f951dda-4ed3-4680-a7ca-43fe172d538d')
    principalId: identity.properties.principalId
    principalType: 'ServicePrincipal'
  }
}

var cloud = {
  AzureCloud: { hubs: 'servicebus.windows.net', inRules: 'AzurePublicCloud' }
  AzureUSGovernment: { hubs: 'servicebus.usgovcloudapi.net', inRules: 'AzureUSGovernmentCloud' }
  AzureChinaCloud: { hubs: 'servicebus.chinacloudapi.cn', inRules: 'AzureChinaCloud' }
}[environment().name]

var plain = union(
  {
    MILLRACE_CONNECTION: '${namespaceName}.${cloud.hubs}'
    MILLRACE_STORAGE: 'https://${storageAccountName}.blob.${environment().suffixes.storage}'
    MILLRACE_STORAGE_CONTAINER: container
    MILLRACE_DRAIN_TIME: '${drainSeconds}s'
    AZURE_AUTHORITY_HOST: environment().authentication.loginEndpoint
  },
  variables
)

// The name of a secret may have only lower-case letters, digits and hyphens.
func secretName(variable string) string => 'secret-${uniqueString(variable)}'

var plainVariables = map(filter(items(plain), each => !contains(secrets, each.key)), each => { name: each.key, value: string(each.value) })
var secretVariables = map(objectKeys(secrets), key => { name: key, secretRef: secretName(key) })

var hubRules = [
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
        cloud: cloud.inRules
      }
    }
  }
]

var queueRules = [
  for (queue, i) in queues: {
    name: 'queue-${i}'
    custom: {
      type: 'azure-queue'
      identity: identity.id
      metadata: {
        accountName: storageAccountName
        queueName: queue
        queueLength: '64'
        cloud: cloud.inRules
      }
    }
  }
]

var requestRules = ingressPort == 0 ? [] : [{ name: 'requests', http: { metadata: { concurrentRequests: '100' } } }]

resource app 'Microsoft.App/containerApps@2025-01-01' = {
  name: name
  location: location
  dependsOn: [pull]
  identity: {
    type: 'UserAssigned'
    userAssignedIdentities: { '${identity.id}': {} }
  }
  properties: {
    environmentId: environmentId
    configuration: {
      activeRevisionsMode: 'Single'
      registries: empty(registry) ? [] : [{ server: registry, identity: identity.id }]
      secrets: map(items(secrets), each => { name: secretName(each.key), value: each.value })
      ingress: ingressPort == 0 ? null : { external: externalIngress, targetPort: ingressPort, transport: 'http' }
    }
    template: {
      terminationGracePeriodSeconds: drainSeconds + 15
      containers: [
        {
          name: 'app'
          image: image
          resources: { cpu: json('0.5'), memory: '1Gi' }
          env: concat(plainVariables, secretVariables, [{ name: 'AZURE_CLIENT_ID', value: identity.properties.clientId }])
          probes: [
            { type: 'Liveness', httpGet: { path: '/q/health/live', port: 8080 }, initialDelaySeconds: 10, periodSeconds: 15, timeoutSeconds: 12 }
            { type: 'Readiness', httpGet: { path: '/q/health/ready', port: 8080 }, periodSeconds: 5, timeoutSeconds: 5 }
          ]
        }
      ]
      scale: {
        minReplicas: minReplicas
        maxReplicas: maxReplicas
        rules: concat(hubRules, queueRules, requestRules)
      }
    }
  }
}
