/** Reads and prints LLVM's textual IR. */
@NullMarked
package dev.soundcheck.llvm;

import org.jspecify.annotations.NullMarked;
