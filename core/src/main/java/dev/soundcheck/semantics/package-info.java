/** What integer operations mean in languages other than LLVM's. */
@NullMarked
package dev.soundcheck.semantics;

import org.jspecify.annotations.NullMarked;
