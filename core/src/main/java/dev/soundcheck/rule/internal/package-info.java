/**
 * Rewrite rules in the language of Alive: their syntax, their types, and the values of their
 * constant expressions. {@link dev.soundcheck.rule.internal.RuleReader} reads them.
 */
@NullMarked
package dev.soundcheck.rule.internal;

import org.jspecify.annotations.NullMarked;
