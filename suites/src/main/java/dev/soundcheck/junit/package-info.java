/** Checks of a compiler author's own code, to be called from JUnit 5 tests. */
@NullMarked
package dev.soundcheck.junit;

import org.jspecify.annotations.NullMarked;
