package io.millrace.functions.internal;

import java.util.List;

/**
 * An app that was not there when this program was built. A prebuilt host has one as a bean.
 *
 * @param build differs whenever the app's code does
 * @param loader has the app's classes and libraries, apart from the host's
 */
public record LoadedApp(String name, String build, ClassLoader loader, List<FunctionDescription> functions) {}
