package dev.plesio.server.watchdog;

import java.lang.reflect.Modifier;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodTooLargeException;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.IntInsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LookupSwitchInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.MultiANewArrayInsnNode;
import org.objectweb.asm.tree.TableSwitchInsnNode;

/**
 * Adds {@link Checkpoints} to a game's class: at the start of each method, before each backward jump, and before each
 * allocation of a given size. So no loop or recursion avoids them, and code that catches what they throw only reaches
 * the next one. The added code has no branch, so the class's stack map frames stay valid.
 */
public final class Instrumenter {
    private static final String CHECKPOINTS = Type.getInternalName(Checkpoints.class);
    private static final String CHECKED_CALLS = Type.getInternalName(CheckedCalls.class);
    private static final int REFERENCE_BYTES = 4;

    /** The names and descriptors of {@link CheckedCalls}. */
    private static final Set<String> REPLACEMENTS = Stream.of(CheckedCalls.class.getDeclaredMethods())
            .filter(method -> Modifier.isPublic(method.getModifiers()))
            .map(method -> method.getName() + Type.getMethodDescriptor(method))
            .collect(Collectors.toSet());

    /** Methods of the JDK whose last argument is a number of elements to allocate, with the size of one. */
    private static final Map<String, Integer> SIZED_CALLS = """
            java/util/ArrayList.<init>(I)                4
            java/util/ArrayList.ensureCapacity(I)        4
            java/util/ArrayDeque.<init>(I)               4
            java/util/PriorityQueue.<init>(I)            4
            java/util/HashMap.<init>(I)                  4
            java/util/HashSet.<init>(I)                  4
            java/util/LinkedHashMap.<init>(I)            4
            java/util/LinkedHashSet.<init>(I)            4
            java/lang/StringBuilder.<init>(I)            1
            java/lang/StringBuilder.ensureCapacity(I)    1
            java/lang/StringBuilder.setLength(I)         1
            java/io/ByteArrayOutputStream.<init>(I)      1
            java/nio/ByteBuffer.allocate(I)              1
            java/nio/ByteBuffer.allocateDirect(I)        1
            """.lines()
            .map(line -> line.split(" +"))
            .collect(Collectors.toMap(cells -> cells[0], cells -> Integer.valueOf(cells[1])));

    /** The instructions that duplicate the top one, two or three ints of the stack. */
    private static final List<List<Integer>> COPY_COUNTS = List.of(
            List.of(Opcodes.DUP),
            List.of(Opcodes.DUP2),
            List.of(
                    Opcodes.DUP2_X1, // from a b c to b c a b c
                    Opcodes.POP2, // b c a
                    Opcodes.DUP_X2, // a b c a
                    Opcodes.DUP_X2, // a a b c a
                    Opcodes.POP, // a a b c
                    Opcodes.DUP2_X1)); // a b c a b c

    private Instrumenter() {}

    /**
     * A method that would grow past the JVM's 64 KiB is left as it is.
     *
     * @throws IllegalArgumentException if the class is for a Java that is too new
     */
    public static byte[] instrument(byte[] classFile) {
        Set<String> tooLarge = new HashSet<>();
        while (true) {
            try {
                return instrument(new ClassReader(classFile), tooLarge);
            } catch (MethodTooLargeException e) {
                if (!tooLarge.add(e.getMethodName() + e.getDescriptor())) {
                    throw e;
                }
            }
        }
    }

    private static byte[] instrument(ClassReader reader, Set<String> skipped) {
        ClassNode type = new ClassNode();
        reader.accept(type, 0);
        for (MethodNode method : type.methods) {
            if (method.instructions.size() > 0 && !skipped.contains(method.name + method.desc)) {
                addCheckpoints(method.instructions, method.name.equals("<clinit>"));
                method.maxStack += 4;
            }
        }
        ClassWriter writer = new ClassWriter(reader, 0);
        type.accept(writer);
        return writer.toByteArray();
    }

    private static void addCheckpoints(InsnList code, boolean initialiser) {
        Set<LabelNode> passed = new HashSet<>();
        for (AbstractInsnNode instruction : code.toArray()) {
            if (instruction instanceof LabelNode label) {
                passed.add(label);
            } else if (targetsOf(instruction).anyMatch(passed::contains)) {
                code.insertBefore(instruction, checkpoint("poll", "()V"));
            } else if (instruction instanceof IntInsnNode array && array.getOpcode() == Opcodes.NEWARRAY) {
                // The low two bits of an array's type code are the logarithm of its elements' size.
                code.insertBefore(array, allocationCheck(1, 1 << (array.operand & 3)));
            } else if (instruction.getOpcode() == Opcodes.ANEWARRAY) {
                code.insertBefore(instruction, allocationCheck(1, REFERENCE_BYTES));
            } else if (instruction instanceof MultiANewArrayInsnNode array && array.dims <= COPY_COUNTS.size()) {
                code.insertBefore(array, allocationCheck(array.dims, bytesOf(array.desc.charAt(array.dims))));
            } else if (instruction instanceof MethodInsnNode call && call.owner.startsWith("java/")) {
                checkJdkCall(code, call);
            }
        }
        code.insert(checkpoint(initialiser ? "initialise" : "poll", "()V"));
    }

    private static Stream<LabelNode> targetsOf(AbstractInsnNode instruction) {
        if (instruction instanceof TableSwitchInsnNode table) {
            return Stream.concat(Stream.of(table.dflt), table.labels.stream());
        }
        if (instruction instanceof LookupSwitchInsnNode lookup) {
            return Stream.concat(Stream.of(lookup.dflt), lookup.labels.stream());
        }
        return instruction instanceof JumpInsnNode jump ? Stream.of(jump.label) : Stream.empty();
    }

    private static void checkJdkCall(InsnList code, MethodInsnNode call) {
        String parameters = call.desc.substring(0, call.desc.indexOf(')') + 1);
        Integer bytesEach = SIZED_CALLS.get(call.owner + "." + call.name + parameters);
        if (bytesEach != null) {
            code.insertBefore(call, allocationCheck(1, bytesEach));
        } else if (call.owner.equals("java/util/Arrays") && call.name.equals("copyOf") && parameters.endsWith("I)")) {
            code.insertBefore(call, allocationCheck(1, bytesOf(parameters.charAt(2))));
        }
        boolean isStatic = call.getOpcode() == Opcodes.INVOKESTATIC;
        String name = isStatic ? call.name + "Of" + call.owner.substring(call.owner.lastIndexOf('/') + 1) : call.name;
        String descriptor = isStatic ? call.desc : "(L" + call.owner + ";" + call.desc.substring(1);
        String stream = call.desc.substring(parameters.length());
        String wrapping = "(" + stream + ")" + stream;
        if (call.getOpcode() != Opcodes.INVOKESPECIAL && REPLACEMENTS.contains(name + descriptor)) {
            code.set(call, new MethodInsnNode(Opcodes.INVOKESTATIC, CHECKED_CALLS, name, descriptor));
        } else if (isEndless(call.name, parameters) && REPLACEMENTS.contains("checked" + wrapping)) {
            code.insert(call, new MethodInsnNode(Opcodes.INVOKESTATIC, CHECKED_CALLS, "checked", wrapping));
        }
    }

    /** Whether this creates an endless stream, which may never call the game's own code. */
    private static boolean isEndless(String name, String parameters) {
        return name.matches("generate|iterate")
                || (name.matches("ints|longs|doubles") && parameters.matches("\\((|II|JJ|DD)\\)"));
    }

    private static int bytesOf(char type) {
        return switch (type) {
            case 'Z', 'B' -> 1;
            case 'C', 'S' -> 2;
            case 'J', 'D' -> 8;
            default -> REFERENCE_BYTES;
        };
    }

    /** Checks the counts on top of the stack, and leaves them there. */
    private static InsnList allocationCheck(int counts, int bytesEach) {
        InsnList check = new InsnList();
        COPY_COUNTS.get(counts - 1).forEach(opcode -> check.add(new InsnNode(opcode)));
        check.add(new IntInsnNode(Opcodes.BIPUSH, bytesEach));
        check.add(checkpoint("allocate", "(" + "I".repeat(counts) + "I)V"));
        return check;
    }

    private static MethodInsnNode checkpoint(String name, String descriptor) {
        return new MethodInsnNode(Opcodes.INVOKESTATIC, CHECKPOINTS, name, descriptor);
    }
}
