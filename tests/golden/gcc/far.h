// clang-format off
// A report cannot find this header, since a macro names it.
inline int far_call(int n) { return n + level; }
#define far_choice(n) ((n) > 0 ? far_call(n) : 0)
#define far_choice_of(n, pointer) ((n) > 0 ? (pointer) : nullptr)
#define far_pointer (level ? member : nullptr)
#define far_or_null(pointer) (level ? (pointer) : nullptr)
#define FAR_CATCH(type) catch (type)
#define far_when(n) if ((n) > 0)
