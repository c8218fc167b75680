/**
 * Finds and checks functions at build time. An extension plugs its annotations in with {@link
 * io.millrace.functions.deployment.internal.BindingAnnotationBuildItem}, and learns of the functions from {@link
 * io.millrace.functions.deployment.internal.FunctionBuildItem}.
 */
@NullMarked
package io.millrace.functions.deployment.internal;

import org.jspecify.annotations.NullMarked;
