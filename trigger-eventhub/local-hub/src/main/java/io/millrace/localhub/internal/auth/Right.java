package io.millrace.localhub.internal.auth;

/** What a rule allows. */
public enum Right {
    SEND,
    LISTEN,
    /** Both of the others. */
    MANAGE
}
