/** The claim that a rewrite rule is right at every width, and its refutation. */
@NullMarked
package dev.soundcheck.verify.rule;

import org.jspecify.annotations.NullMarked;
