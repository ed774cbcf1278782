// LLVM's reader of special case lists, the format of -fprofile-list.
#include "ir/host.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/CRC.h>
#include <llvm/Support/SpecialCaseList.h>
#include <llvm/Support/VirtualFileSystem.h>

using namespace llvm;

ew_host_list *ew_host_list_open(const char *const *paths, size_t count)
{
    std::string error;
    auto list = SpecialCaseList::create({paths, paths + count}, *vfs::getRealFileSystem(), error);
    return reinterpret_cast<ew_host_list *>(list.release());
}

void ew_host_list_close(ew_host_list *list)
{
    delete reinterpret_cast<SpecialCaseList *>(list);
}

bool ew_host_list_has(const ew_host_list *list, const char *section, const char *prefix,
                      const char *text, const char *category)
{
    return reinterpret_cast<const SpecialCaseList *>(list)->inSection(section, prefix, text,
                                                                      category);
}

uint32_t ew_host_crc32(const char *text)
{
    return crc32(arrayRefFromStringRef(text));
}
