/** What the suites say of generated cases, and how jqwik shows and shrinks them. */
@NullMarked
package dev.soundcheck.generators.internal;

import org.jspecify.annotations.NullMarked;
