/** Campaigns that hunt for faults in LLVM's {@code opt}. Not supported API. */
@NullMarked
package dev.soundcheck.suites.internal.fuzz;

import org.jspecify.annotations.NullMarked;
