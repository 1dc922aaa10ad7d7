/** Runs LLVM's {@code opt} as a subprocess, under limits on time and output. */
@NullMarked
package dev.soundcheck.runner.internal.opt;

import org.jspecify.annotations.NullMarked;
