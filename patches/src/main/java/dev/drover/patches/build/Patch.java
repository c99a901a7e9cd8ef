package dev.drover.patches.build;

import java.lang.annotation.ElementType;
import java.lang.annotation.Target;

/**
 * Marks a class whose members the build merges into one of Hadoop's, where they run as its own.
 *
 * <p>Members without an annotation are added; an added instance field starts as zero or null. The
 * name of any patch class stands for its target, so a patch can reach the private members of
 * another class in the same nest. A patch that calls inherited methods extends the target's
 * superclass. Constructors are not merged, and a patch has no nested classes: helpers belong in
 * {@code dev.drover.patches.support}. The build fails if an annotated member is not in the target.
 */
@Target(ElementType.TYPE)
public @interface Patch {
  /** The target's binary name. */
  String value();

  /** The target has this field or method already. Declare a method {@code native}. */
  @Target({ElementType.FIELD, ElementType.METHOD})
  @interface Existing {}

  /** This method's body replaces that of the target's method with the same signature. */
  @Target(ElementType.METHOD)
  @interface Replace {}

  /** This {@code native} method gets the body that the named method had before it was replaced. */
  @Target(ElementType.METHOD)
  @interface Original {
    String value();
  }
}
