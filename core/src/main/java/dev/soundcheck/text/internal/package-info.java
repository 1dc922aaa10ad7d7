/** How LLVM's text spells a name. */
@NullMarked
package dev.soundcheck.text.internal;

import org.jspecify.annotations.NullMarked;
