package io.millrace.localhub.internal.amqp;

/** What serves one link. */
interface Attachment {
    /** Does what can be done now. A {@link HubException} ends the link with that error. */
    void work();

    default void detached() {}
}
