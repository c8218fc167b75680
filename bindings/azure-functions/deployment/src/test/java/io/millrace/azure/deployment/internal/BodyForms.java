package io.millrace.azure.deployment.internal;

import com.google.gson.annotations.SerializedName;
import com.microsoft.azure.functions.ExecutionContext;
import com.microsoft.azure.functions.annotation.Cardinality;
import com.microsoft.azure.functions.annotation.EventHubTrigger;
import com.microsoft.azure.functions.annotation.FunctionName;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A function for each way that Azure Functions hands bodies over, each on a hub of its own name. */
public class BodyForms {

    public static class Pojo {
        private int id;

        @SerializedName("user_name")
        String name;

        Instant at;

        @Override
        public String toString() {
            return id + "/" + name + "/" + at;
        }
    }

    @FunctionName("oneText")
    public void oneText(
            @EventHubTrigger(name = "in", eventHubName = "oneText", connection = "Hub", cardinality = Cardinality.ONE)
                    String body,
            ExecutionContext context) {
        Seen.add(context, body);
    }

    @FunctionName("oneTextAsString")
    public void oneTextAsString(
            @EventHubTrigger(
                            name = "in",
                            eventHubName = "oneTextAsString",
                            connection = "Hub",
                            cardinality = Cardinality.ONE,
                            dataType = "string")
                    String body,
            ExecutionContext context) {
        Seen.add(context, body);
    }

    @FunctionName("oneInt")
    public void oneInt(
            @EventHubTrigger(name = "in", eventHubName = "oneInt", connection = "Hub", cardinality = Cardinality.ONE)
                    int body,
            ExecutionContext context) {
        Seen.add(context, body);
    }

    @FunctionName("oneLong")
    public void oneLong(
            @EventHubTrigger(
                            name = "in",
                            eventHubName = "oneLong",
                            connection = "Hub",
                            cardinality = Cardinality.ONE,
                            dataType = "string")
                    Long body,
            ExecutionContext context) {
        Seen.add(context, body);
    }

    @FunctionName("oneShort")
    public void oneShort(
            @EventHubTrigger(name = "in", eventHubName = "oneShort", connection = "Hub", cardinality = Cardinality.ONE)
                    short body,
            ExecutionContext context) {
        Seen.add(context, body);
    }

    @FunctionName("oneByte")
    public void oneByte(
            @EventHubTrigger(name = "in", eventHubName = "oneByte", connection = "Hub", cardinality = Cardinality.ONE)
                    byte body,
            ExecutionContext context) {
        Seen.add(context, body);
    }

    @FunctionName("oneFloat")
    public void oneFloat(
            @EventHubTrigger(name = "in", eventHubName = "oneFloat", connection = "Hub", cardinality = Cardinality.ONE)
                    float body,
            ExecutionContext context) {
        Seen.add(context, body);
    }

    @FunctionName("oneDouble")
    public void oneDouble(
            @EventHubTrigger(name = "in", eventHubName = "oneDouble", connection = "Hub", cardinality = Cardinality.ONE)
                    Double body,
            ExecutionContext context) {
        Seen.add(context, body);
    }

    @FunctionName("onePojo")
    public void onePojo(
            @EventHubTrigger(name = "in", eventHubName = "onePojo", connection = "Hub", cardinality = Cardinality.ONE)
                    Pojo body,
            ExecutionContext context) {
        Seen.add(context, body);
    }

    @FunctionName("oneMap")
    public void oneMap(
            @EventHubTrigger(
                            name = "in",
                            eventHubName = "oneMap",
                            connection = "Hub",
                            cardinality = Cardinality.ONE,
                            dataType = "string")
                    Map<String, Object> body,
            ExecutionContext context) {
        Seen.add(context, body);
    }

    @FunctionName("oneArray")
    public void oneArray(
            @EventHubTrigger(name = "in", eventHubName = "oneArray", connection = "Hub", cardinality = Cardinality.ONE)
                    Pojo[] body,
            ExecutionContext context) {
        Seen.add(context, (Object) body);
    }

    @FunctionName("oneList")
    public void oneList(
            @EventHubTrigger(name = "in", eventHubName = "oneList", connection = "Hub", cardinality = Cardinality.ONE)
                    List<Pojo> body,
            ExecutionContext context) {
        Seen.add(context, body);
    }

    @FunctionName("oneOptional")
    public void oneOptional(
            @EventHubTrigger(
                            name = "in",
                            eventHubName = "oneOptional",
                            connection = "Hub",
                            cardinality = Cardinality.ONE)
                    Optional<Pojo> body,
            ExecutionContext context) {
        Seen.add(context, body);
    }

    @FunctionName("oneBytes")
    public void oneBytes(
            @EventHubTrigger(
                            name = "in",
                            eventHubName = "oneBytes",
                            connection = "Hub",
                            cardinality = Cardinality.ONE,
                            dataType = "binary")
                    byte[] body,
            ExecutionContext context) {
        Seen.add(context, (Object) body);
    }

    @FunctionName("oneBoxedBytes")
    public void oneBoxedBytes(
            @EventHubTrigger(
                            name = "in",
                            eventHubName = "oneBoxedBytes",
                            connection = "Hub",
                            cardinality = Cardinality.ONE,
                            dataType = "binary")
                    Byte[] body,
            ExecutionContext context) {
        Seen.add(context, (Object) body);
    }

    @FunctionName("oneBinaryText")
    public void oneBinaryText(
            @EventHubTrigger(
                            name = "in",
                            eventHubName = "oneBinaryText",
                            connection = "Hub",
                            cardinality = Cardinality.ONE,
                            dataType = "binary")
                    String body,
            ExecutionContext context) {
        Seen.add(context, body);
    }

    @FunctionName("oneBinaryPojo")
    public void oneBinaryPojo(
            @EventHubTrigger(
                            name = "in",
                            eventHubName = "oneBinaryPojo",
                            connection = "Hub",
                            cardinality = Cardinality.ONE,
                            dataType = "binary")
                    Pojo body,
            ExecutionContext context) {
        Seen.add(context, body);
    }

    @FunctionName("manyTextArray")
    public void manyTextArray(
            @EventHubTrigger(name = "in", eventHubName = "manyTextArray", connection = "Hub", dataType = "string")
                    String[] body,
            ExecutionContext context) {
        Seen.add(context, (Object) body);
    }

    @FunctionName("manyTextList")
    public void manyTextList(
            @EventHubTrigger(name = "in", eventHubName = "manyTextList", connection = "Hub", dataType = "string")
                    List<String> body,
            ExecutionContext context) {
        Seen.add(context, body);
    }

    @FunctionName("manyBytesArray")
    public void manyBytesArray(
            @EventHubTrigger(name = "in", eventHubName = "manyBytesArray", connection = "Hub", dataType = "binary")
                    byte[][] body,
            ExecutionContext context) {
        Seen.add(context, (Object) body);
    }

    @FunctionName("manyBoxedArray")
    public void manyBoxedArray(
            @EventHubTrigger(name = "in", eventHubName = "manyBoxedArray", connection = "Hub", dataType = "binary")
                    Byte[][] body,
            ExecutionContext context) {
        Seen.add(context, (Object) body);
    }

    @FunctionName("manyBytesList")
    public void manyBytesList(
            @EventHubTrigger(name = "in", eventHubName = "manyBytesList", connection = "Hub", dataType = "binary")
                    List<byte[]> body,
            ExecutionContext context) {
        Seen.add(context, body);
    }

    @FunctionName("manyBoxedList")
    public void manyBoxedList(
            @EventHubTrigger(name = "in", eventHubName = "manyBoxedList", connection = "Hub", dataType = "binary")
                    List<Byte[]> body,
            ExecutionContext context) {
        Seen.add(context, body);
    }

    @FunctionName("manyPojoArray")
    public void manyPojoArray(
            @EventHubTrigger(name = "in", eventHubName = "manyPojoArray", connection = "Hub") Pojo[] body,
            ExecutionContext context) {
        Seen.add(context, (Object) body);
    }

    @FunctionName("manyPojoList")
    public void manyPojoList(
            @EventHubTrigger(name = "in", eventHubName = "manyPojoList", connection = "Hub") List<Pojo> body,
            ExecutionContext context) {
        Seen.add(context, body);
    }

    @FunctionName("manyJsonArray")
    public void manyJsonArray(
            @EventHubTrigger(name = "in", eventHubName = "manyJsonArray", connection = "Hub") String[] body,
            ExecutionContext context) {
        Seen.add(context, (Object) body);
    }

    @FunctionName("manyJsonList")
    public void manyJsonList(
            @EventHubTrigger(name = "in", eventHubName = "manyJsonList", connection = "Hub") List<String> body,
            ExecutionContext context) {
        Seen.add(context, body);
    }

    @FunctionName("manyWhole")
    public void manyWhole(
            @EventHubTrigger(name = "in", eventHubName = "manyWhole", connection = "Hub") String body,
            ExecutionContext context) {
        Seen.add(context, body);
    }
}
