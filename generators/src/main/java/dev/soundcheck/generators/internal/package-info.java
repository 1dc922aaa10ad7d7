/** What the suites say of generated cases, and what jqwik loads as a service. */
@NullMarked
package dev.soundcheck.generators.internal;

import org.jspecify.annotations.NullMarked;
