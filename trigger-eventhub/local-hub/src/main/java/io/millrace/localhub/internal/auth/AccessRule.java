package io.millrace.localhub.internal.auth;

import io.millrace.amqp.internal.SharedKey;
import java.util.Set;

/**
 * A shared access rule.
 *
 * @param hub the one hub that it opens, or empty for the whole namespace
 */
public record AccessRule(SharedKey key, String hub, Set<Right> rights) {}
