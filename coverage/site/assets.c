#include "coverage/site/assets.h"

#include "base/hash.h"
#include "base/os/file.h"

#define PART(file) ".incbin \"coverage/site/" file "\"\n"
#define EMBED(symbol, parts)                                                                       \
    __asm__(".pushsection .rodata\n" #symbol ":\n" parts #symbol "_end:\n.popsection");            \
    extern const uint8_t(symbol)[] __attribute__((visibility("hidden"))),                          \
        symbol##_end[] __attribute__((visibility("hidden")))
EMBED(ew_site_style, PART("site.css") PART("list.css") PART("source.css"));
EMBED(ew_site_script, PART("site.js") PART("list.js") PART("source.js"));
EMBED(ew_site_icon, PART("icon.png"));

static const struct {
    const char *name;
    const uint8_t *start, *end;
} assets[] = {{"site.css", ew_site_style, ew_site_style_end},
              {"site.js", ew_site_script, ew_site_script_end},
              {"icon.png", ew_site_icon, ew_site_icon_end}};

static struct ew_bytes content_of(size_t asset)
{
    return (struct ew_bytes){assets[asset].start,
                             (uintptr_t)assets[asset].end - (uintptr_t)assets[asset].start};
}

int ew_site_write_assets(struct ew_arena *arena, const char *directory, struct ew_error *error)
{
    for (size_t i = 0; i < EW_LENGTH(assets); i++)
        if (ew_file_write(ew_format(arena, "%s/%s", directory, assets[i].name), content_of(i),
                          error) != 0)
            return -1;
    return 0;
}

uint32_t ew_site_assets_version(void)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < EW_LENGTH(assets); i++)
        hash = ew_hash(content_of(i).data, content_of(i).size, hash);
    return (uint32_t)hash;
}
