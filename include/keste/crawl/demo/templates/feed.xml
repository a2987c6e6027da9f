<?xml version="1.0" encoding="UTF-8"?>
<rss version="2.0"><channel><title>Демо газет</title>
{% for story in stories %}
<item><title>{{ story.title }}</title><link>{{ root }}/news/{{ story.slug }}?utm_source=rss</link><pubDate>{{ rfc_2822(story.published) }}</pubDate></item>
{% endfor %}
</channel></rss>
