package dev.drover.patches.build;

import static org.objectweb.asm.Opcodes.ACC_PRIVATE;
import static org.objectweb.asm.Opcodes.ACC_STATIC;
import static org.objectweb.asm.Opcodes.ACC_SYNCHRONIZED;
import static org.objectweb.asm.Opcodes.PUTFIELD;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.ClassRemapper;
import org.objectweb.asm.commons.Remapper;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.AnnotationNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldNode;
import org.objectweb.asm.tree.FrameNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.MethodNode;

/** Merges one {@link Patch} into its target. */
final class Merger {
  private static final String STATIC_INITIALIZER = "<clinit>";

  private final String patchName;
  private final ClassNode patch = new ClassNode();
  private final ClassNode target;

  Merger(ClassNode source, ClassNode target, Map<String, String> targetNames) {
    this.patchName = source.name.substring(source.name.lastIndexOf('/') + 1);
    this.target = target;
    source.accept(
        new ClassRemapper(
            patch,
            new Remapper(Opcodes.ASM9) {
              @Override
              public String map(String name) {
                return targetNames.getOrDefault(name, name);
              }

              @Override
              public String mapMethodName(String owner, String name, String descriptor) {
                boolean lambda = owner.equals(source.name) && name.startsWith("lambda$");
                return lambda ? name + '$' + patchName : name;
              }
            }));
  }

  /** Returns false if the patch only names what the target has. */
  boolean merge() {
    List<Object> before = members();
    require(
        patch.superName.equals("java/lang/Object") || patch.superName.equals(target.superName),
        "it may extend only " + target.superName);
    for (FieldNode field : patch.fields) {
      mergeField(field);
    }
    // Originals are copied first, while the bodies that they name are still in place.
    for (MethodNode method : patch.methods) {
      AnnotationNode original = annotation(method.invisibleAnnotations, Patch.Original.class);
      if (original != null) {
        MethodNode body = existing(value(original), method);
        int access = ACC_PRIVATE | (body.access & (ACC_STATIC | ACC_SYNCHRONIZED));
        MethodNode copy = new MethodNode(access, method.name, body.desc, null, null);
        body.accept(copy);
        add(copy);
      }
    }
    for (MethodNode method : patch.methods) {
      mergeMethod(method);
    }
    return !members().equals(before)
        || patch.methods.stream().anyMatch(m -> m.name.equals(STATIC_INITIALIZER));
  }

  private List<Object> members() {
    return List.of(List.copyOf(target.fields), List.copyOf(target.methods));
  }

  private void mergeField(FieldNode field) {
    FieldNode found =
        target.fields.stream().filter(f -> f.name.equals(field.name)).findAny().orElse(null);
    if (annotation(field.invisibleAnnotations, Patch.Existing.class) == null) {
      require(found == null, "the field " + field.name + " exists already");
      target.fields.add(field);
    } else {
      require(
          found != null && found.desc.equals(field.desc) && sameKind(found.access, field.access),
          "there is no field " + field.name + " of that type");
    }
  }

  private void mergeMethod(MethodNode method) {
    List<AnnotationNode> marks = method.invisibleAnnotations;
    method.invisibleAnnotations = null;
    for (AbstractInsnNode instruction : method.instructions.toArray()) {
      // They would point into the target's source file.
      if (instruction instanceof LineNumberNode) {
        method.instructions.remove(instruction);
      }
      require(
          !method.name.equals("<init>") || instruction.getOpcode() != PUTFIELD,
          "constructors and the initial values of instance fields are not merged");
    }
    if (method.name.equals(STATIC_INITIALIZER)) {
      runBeforeStaticInitializer(method);
    } else if (annotation(marks, Patch.Existing.class) != null) {
      existing(method.name, method);
    } else if (annotation(marks, Patch.Replace.class) != null) {
      MethodNode old = existing(method.name, method);
      method.access = old.access;
      method.signature = old.signature;
      method.exceptions = old.exceptions;
      method.visibleAnnotations = old.visibleAnnotations;
      target.methods.set(target.methods.indexOf(old), method);
    } else if (!method.name.equals("<init>") && annotation(marks, Patch.Original.class) == null) {
      add(method);
    }
  }

  /** Only the static initializer itself may write a final field, so the code goes inline. */
  private void runBeforeStaticInitializer(MethodNode method) {
    MethodNode initializer = find(STATIC_INITIALIZER, "()V");
    if (initializer == null) {
      add(method);
      return;
    }
    for (AbstractInsnNode instruction : method.instructions.toArray()) {
      require(!(instruction instanceof FrameNode), "a static initializer may not branch");
      if (instruction.getOpcode() == Opcodes.RETURN) {
        method.instructions.remove(instruction);
      }
    }
    initializer.instructions.insert(method.instructions);
    initializer.maxStack = Math.max(initializer.maxStack, method.maxStack);
    initializer.maxLocals = Math.max(initializer.maxLocals, method.maxLocals);
  }

  private void add(MethodNode method) {
    require(find(method.name, method.desc) == null, method.name + " exists already");
    target.methods.add(method);
  }

  private MethodNode existing(String name, MethodNode like) {
    MethodNode found = find(name, like.desc);
    if (found == null || !sameKind(found.access, like.access)) {
      throw failure("there is no method " + name + like.desc);
    }
    return found;
  }

  private @Nullable MethodNode find(String name, String descriptor) {
    return target.methods.stream()
        .filter(method -> method.name.equals(name) && method.desc.equals(descriptor))
        .findAny()
        .orElse(null);
  }

  private static boolean sameKind(int access, int otherAccess) {
    return (access & ACC_STATIC) == (otherAccess & ACC_STATIC);
  }

  private void require(boolean condition, String problem) {
    if (!condition) {
      throw failure(problem);
    }
  }

  private IllegalStateException failure(String problem) {
    return new IllegalStateException(
        "Cannot apply " + patchName + " to " + target.name + ": " + problem + ".");
  }

  static @Nullable AnnotationNode annotation(@Nullable List<AnnotationNode> marks, Class<?> type) {
    return marks == null
        ? null
        : marks.stream()
            .filter(mark -> mark.desc.equals(Type.getDescriptor(type)))
            .findAny()
            .orElse(null);
  }

  static String value(AnnotationNode mark) {
    return (String) mark.values.get(1);
  }
}
