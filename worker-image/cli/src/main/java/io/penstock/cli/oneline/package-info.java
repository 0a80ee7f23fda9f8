/** Makes manifests from the arguments of {@code penstock copy}. */
@NullMarked
package io.penstock.cli.oneline;

import org.jspecify.annotations.NullMarked;
