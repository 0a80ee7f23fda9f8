/** Drives the command and its workers with manifests, as a user would. */
@NullMarked
package io.penstock.testing.harness;

import org.jspecify.annotations.NullMarked;
