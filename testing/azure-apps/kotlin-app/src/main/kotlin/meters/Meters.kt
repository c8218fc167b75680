package meters

import com.microsoft.azure.functions.HttpRequestMessage
import com.microsoft.azure.functions.OutputBinding
import com.microsoft.azure.functions.annotation.AuthorizationLevel
import com.microsoft.azure.functions.annotation.BindingName
import com.microsoft.azure.functions.annotation.BlobTrigger
import com.microsoft.azure.functions.annotation.CosmosDBOutput
import com.microsoft.azure.functions.annotation.EventHubOutput
import com.microsoft.azure.functions.annotation.EventHubTrigger
import com.microsoft.azure.functions.annotation.FunctionName
import com.microsoft.azure.functions.annotation.HttpTrigger
import com.microsoft.azure.functions.annotation.ServiceBusQueueTrigger
import java.util.Optional

open class Reading(val id: String, val value: Double)

class Meters {
    @FunctionName("Double")
    fun double(
        @EventHubTrigger(name = "readings", eventHubName = "readings", connection = "Hub") readings: List<Reading>,
        @EventHubOutput(name = "doubled", eventHubName = "doubled", connection = "Hub") doubled: OutputBinding<List<Reading>>,
        @CosmosDBOutput(name = "kept", databaseName = "meters", containerName = "readings", connection = "Cosmos")
        kept: OutputBinding<List<Reading>>,
    ) {
        doubled.value = readings.map { Reading(it.id, 2 * it.value) }
        kept.value = readings
    }

    @FunctionName("Import")
    fun import(@BlobTrigger(name = "file", path = "in/{name}") file: String) = println(file)

    @FunctionName("Bill")
    fun bill(@ServiceBusQueueTrigger(name = "bill", queueName = "bills", connection = "Bus") bill: String) = println(bill)
}

@FunctionName("Hello")
fun hello(
    @HttpTrigger(name = "request", route = "hello/{name?}", authLevel = AuthorizationLevel.ANONYMOUS)
    request: HttpRequestMessage<Optional<String>>,
    @BindingName("name") name: String?,
): String = "${request.httpMethod} hello, ${name ?: "whoever"}"
