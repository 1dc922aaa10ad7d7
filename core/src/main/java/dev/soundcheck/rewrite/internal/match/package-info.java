/** Matches a rule's source against a function, and answers its precondition's queries. */
@NullMarked
package dev.soundcheck.rewrite.internal.match;

import org.jspecify.annotations.NullMarked;
