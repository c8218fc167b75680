package io.millrace.functions.deployment.internal;

import io.millrace.api.Decoder;
import io.millrace.api.ProvidedBy;
import io.quarkus.builder.item.MultiBuildItem;
import org.jboss.jandex.DotName;

/** A type of body, marked {@link ProvidedBy}, that an extension serves with a {@link Decoder} bean. */
public final class BodyTypeBuildItem extends MultiBuildItem {
    final DotName type;

    public BodyTypeBuildItem(Class<?> type) {
        this.type = DotName.createSimple(type);
    }
}
