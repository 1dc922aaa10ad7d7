/** Follows one run of a pipeline of {@code opt}, and checks each step that changed a function. */
@NullMarked
package dev.soundcheck.runner.internal.pipeline;

import org.jspecify.annotations.NullMarked;
