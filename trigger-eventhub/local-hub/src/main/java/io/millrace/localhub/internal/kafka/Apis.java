package io.millrace.localhub.internal.kafka;

import java.util.EnumMap;
import java.util.Map;
import org.apache.kafka.common.message.ApiVersionsResponseData;
import org.apache.kafka.common.message.ApiVersionsResponseData.ApiVersion;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.requests.RequestHeader;

/** The requests that are served, each up to the last version before topic ids or batched groups. */
final class Apis {
    private static final Map<ApiKeys, Integer> LATEST = new EnumMap<>(Map.ofEntries(
            Map.entry(ApiKeys.API_VERSIONS, 3),
            Map.entry(ApiKeys.SASL_HANDSHAKE, 1),
            Map.entry(ApiKeys.SASL_AUTHENTICATE, 2),
            Map.entry(ApiKeys.METADATA, 9),
            Map.entry(ApiKeys.INIT_PRODUCER_ID, 2),
            Map.entry(ApiKeys.PRODUCE, 9),
            Map.entry(ApiKeys.FETCH, 12),
            Map.entry(ApiKeys.LIST_OFFSETS, 6),
            Map.entry(ApiKeys.FIND_COORDINATOR, 3),
            Map.entry(ApiKeys.JOIN_GROUP, 4),
            Map.entry(ApiKeys.SYNC_GROUP, 2),
            Map.entry(ApiKeys.HEARTBEAT, 2),
            Map.entry(ApiKeys.LEAVE_GROUP, 2),
            Map.entry(ApiKeys.OFFSET_COMMIT, 6),
            Map.entry(ApiKeys.OFFSET_FETCH, 5)));

    private Apis() {}

    static boolean serves(RequestHeader header) {
        return header.apiVersion() >= header.apiKey().oldestVersion()
                && header.apiVersion() <= LATEST.getOrDefault(header.apiKey(), -1);
    }

    static ApiVersionsResponseData versions() {
        ApiVersionsResponseData response = new ApiVersionsResponseData();
        LATEST.forEach((api, latest) -> response.apiKeys()
                .add(new ApiVersion()
                        .setApiKey(api.id)
                        .setMinVersion(api.oldestVersion())
                        .setMaxVersion(latest.shortValue())));
        return response;
    }
}
