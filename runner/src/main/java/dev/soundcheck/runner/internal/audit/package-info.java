/** Checks what LLVM's ScalarEvolution says of a function. */
@NullMarked
package dev.soundcheck.runner.internal.audit;

import org.jspecify.annotations.NullMarked;
