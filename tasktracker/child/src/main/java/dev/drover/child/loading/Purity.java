package dev.drover.child.loading;

import static org.objectweb.asm.Opcodes.ACC_ENUM;
import static org.objectweb.asm.Opcodes.ACC_FINAL;
import static org.objectweb.asm.Opcodes.ACC_NATIVE;
import static org.objectweb.asm.Opcodes.ACC_STATIC;
import static org.objectweb.asm.Opcodes.ACC_SYNTHETIC;

import dev.drover.child.loading.ClassFile.Statics;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.FieldVisitor;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.FieldNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Decides whether a static initializer could as well be skipped in a later task: it reads nothing
 * that can differ, and writes only its own class's fields and objects that it has made. Whatever is
 * not known to be so counts as impure.
 */
final class Purity {
  private static final String INITIALIZER = "<clinit>";
  private static final String DEFINE_COMPARATOR = "org/apache/hadoop/io/WritableComparator.define";

  private final ClassNode initialized;
  private final Function<String, @Nullable ClassReader> otherClasses;
  private final Set<String> methodsSeen = new HashSet<>();

  private Purity(ClassNode initialized, Function<String, @Nullable ClassReader> otherClasses) {
    this.initialized = initialized;
    this.otherClasses = otherClasses;
  }

  static Statics judge(ClassReader reader, Function<String, @Nullable ClassReader> otherClasses) {
    ClassNode type = read(reader, INITIALIZER);
    if (!type.methods.isEmpty()) {
      boolean pure = new Purity(type, otherClasses).isPure(type.methods.get(0));
      return pure ? Statics.PURE : Statics.IMPURE;
    }
    for (FieldNode field : type.fields) {
      if ((field.access & ACC_FINAL) == 0) {
        // The language cannot give such a field a constant, but a class file can.
        return field.value == null ? Statics.UNINITIALIZED : Statics.IMPURE;
      }
    }
    return Statics.NONE;
  }

  private boolean isPure(MethodNode method) {
    for (AbstractInsnNode instruction : method.instructions) {
      if (!isPure(instruction)) {
        return false;
      }
    }
    return (method.access & ACC_NATIVE) == 0;
  }

  private boolean isPure(AbstractInsnNode instruction) {
    int opcode = instruction.getOpcode();
    if (instruction instanceof FieldInsnNode field) {
      return opcode == Opcodes.PUTFIELD
          || (opcode != Opcodes.GETFIELD && isOwn(field))
          || (opcode == Opcodes.GETSTATIC && isConstant(field));
    }
    if (instruction instanceof MethodInsnNode call) {
      return definesOwnComparator(call) || isPure(call);
    }
    if (instruction instanceof InvokeDynamicInsnNode call) {
      String factory = call.bsm.getOwner();
      return factory.equals("java/lang/invoke/LambdaMetafactory")
          || (factory.equals("java/lang/invoke/StringConcatFactory")
              && PureLibrary.takesOnlyValues(call.desc));
    }
    if (instruction instanceof LdcInsnNode constant) {
      return !(constant.cst instanceof org.objectweb.asm.ConstantDynamic);
    }
    return opcode < Opcodes.IALOAD || opcode > Opcodes.SALOAD;
  }

  private boolean isOwn(FieldInsnNode access) {
    return access.owner.equals(initialized.name) && declared(initialized, access) != null;
  }

  private boolean isConstant(FieldInsnNode access) {
    ClassReader owner = otherClasses.apply(access.owner);
    if (owner == null) {
      return PureLibrary.isConstant(access.owner, access.name);
    }
    FieldNode field = declared(read(owner, ""), access);
    if (field == null || (field.access & ACC_FINAL) == 0) {
      return false;
    }
    // An enum's only synthetic field is the array of its constants.
    boolean ofEnum =
        (owner.getAccess() & ACC_ENUM) != 0 && (field.access & (ACC_ENUM | ACC_SYNTHETIC)) != 0;
    return ofEnum || field.desc.length() == 1 || field.desc.equals("Ljava/lang/String;");
  }

  private boolean isPure(MethodInsnNode call) {
    if (call.owner.startsWith("[")) {
      return call.name.equals("clone");
    }
    ClassReader owner = otherClasses.apply(call.owner);
    if (owner == null) {
      return PureLibrary.isPure(call.owner, call.name, call.desc);
    }
    if (call.getOpcode() != Opcodes.INVOKESTATIC && call.getOpcode() != Opcodes.INVOKESPECIAL) {
      return (owner.getAccess() & ACC_ENUM) != 0 && (call.name + call.desc).equals("ordinal()I");
    }
    if (!methodsSeen.add(call.owner + '.' + call.name + call.desc)) {
      return true;
    }
    for (MethodNode method : read(owner, call.name).methods) {
      if (method.desc.equals(call.desc)) {
        return isPure(method);
      }
    }
    return false;
  }

  /**
   * Recognises {@code WritableComparator.define(Own.class, new Comparator())}. Hadoop initializes a
   * key's class before it looks for a comparator, so the entry is as good as a field of the class.
   */
  private boolean definesOwnComparator(MethodInsnNode call) {
    if (!DEFINE_COMPARATOR.equals(call.owner + '.' + call.name)) {
      return false;
    }
    AbstractInsnNode earlier = call.getPrevious();
    for (int opcode : new int[] {Opcodes.INVOKESPECIAL, Opcodes.DUP, Opcodes.NEW}) {
      if (earlier == null || earlier.getOpcode() != opcode) {
        return false;
      }
      earlier = earlier.getPrevious();
    }
    return earlier instanceof LdcInsnNode constant
        && Type.getObjectType(initialized.name).equals(constant.cst);
  }

  private static @Nullable FieldNode declared(ClassNode type, FieldInsnNode access) {
    for (FieldNode field : type.fields) {
      if (field.name.equals(access.name) && field.desc.equals(access.desc)) {
        return field;
      }
    }
    return null;
  }

  /** Reads a class's static fields, and its methods of one name. */
  private static ClassNode read(ClassReader reader, String methodName) {
    ClassNode type = new ClassNode();
    ClassVisitor filter =
        new ClassVisitor(Opcodes.ASM9, type) {
          @Override
          public @Nullable FieldVisitor visitField(
              int access, String name, String descriptor, String signature, Object value) {
            return (access & ACC_STATIC) == 0
                ? null
                : super.visitField(access, name, descriptor, signature, value);
          }

          @Override
          public @Nullable MethodVisitor visitMethod(
              int access, String name, String descriptor, String signature, String[] exceptions) {
            return name.equals(methodName)
                ? super.visitMethod(access, name, descriptor, signature, exceptions)
                : null;
          }
        };
    reader.accept(filter, ClassReader.SKIP_DEBUG | ClassReader.SKIP_FRAMES);
    return type;
  }
}
