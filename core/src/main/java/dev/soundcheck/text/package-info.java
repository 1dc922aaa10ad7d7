/** Source text as people bring it, and errors that point into it. */
@NullMarked
package dev.soundcheck.text;

import org.jspecify.annotations.NullMarked;
