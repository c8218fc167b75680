package io.millrace.store;

/**
 * Adds a scheme to {@code millrace.storage}. Name your class in {@code META-INF/services/io.millrace.store.StoreProvider}.
 *
 * <p>An address may hold a password, so it must not appear in any message, nor in the store's {@code toString}.
 */
public interface StoreProvider {
    /** What its addresses have before their first colon, such as {@code redis}. */
    String scheme();

    /**
     * It must do no I/O, since a store that is down must not keep an app from starting.
     *
     * @param address the whole setting, with its scheme
     * @param container stores with different containers share no record
     * @throws IllegalArgumentException for a bad address
     */
    Store open(String address, String container);
}
