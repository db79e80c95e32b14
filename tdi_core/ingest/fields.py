"""The fields that a table can fill, and the headers by which exports and people call them."""

from tdi_core.ingest.cells import fold

# Best first. Case, accents, spaces and punctuation do not count, so `user/userId` is `user.userId`.
HEADERS = {
    "attraction": "attraction, attraction name, placeInfo name, place name, place title, place attraction, "
    "location name, poi name, poi, business name, hotel name, branch, place, sight, venue, landmark, "
    "sehenswürdigkeit, lieu, lugar, atracción, attrazione, nama wisata, tempat wisata, 관광지, 관광지명, "
    "장소, 景点, 景点名称, 景区, 観光地, 施設名, park, museum",
    "text": "text, review text, review content, review body, full review, text text, review, content, "
    "comment, comments, comment text, reviews, body, feedback, snippet, avis, commentaire, texte, reseña, "
    "comentario, opinión, texto, kommentar, rezension, bewertungstext, recensione, commento, testo, "
    "recensie, tekst, ulasan, komentar, отзыв, текст, 리뷰, 리뷰 내용, 내용, 후기, 评论, 评论内容, 内容, "
    "評論, 口コミ, レビュー, コメント, 本文, description",
    "title": "review title, title, headline, titre, título, titel, titolo, judul, заголовок, 제목, 标题, "
    "タイトル",
    "rating": "review rating, star rating, stars, review star, review stars, review score, reviewer score, "
    "user rating, rating, overall rating, ratings, star, bubbles, score, étoiles, puntuación, calificación, "
    "valoración, estrellas, sterne, voto, valutazione, bintang, оценка, 평점, 별점, 评分, 評分, 星级, 評価",
    "date": "visit date, date of visit, travel date, trip date, date of experience, experience date, "
    "date of stay, stay date, visited in, visited, date taken, taken, date de visite, fecha de visita, "
    "besuchsdatum, 방문일, 訪問日, year month, date",
    "date_dmy": "",
    "date_mdy": "",
    "written": "review date, published date, published at date, published at, published, date published, "
    "written, written date, date written, create time, created at, created, posted, date posted, iso date, "
    "date, datetime, review time, timestamp, fecha, datum, data, tanggal, дата, 날짜, 작성일, 日期, 时间, "
    "评论时间, 发布时间, 日付, 投稿日",
    "year": "visit year, year, review year, année, año, jahr, tahun, 연도, 年",
    "month": "visit month, month, review month, mois, mes, monat, bulan, 월, 月",
    "day": "day, jour, día, 일, 日",
    "origin": "origin, user userLocation name, reviewer location, user location, user location name, "
    "author location, reviewer nationality, nationality, reviewer country, user country, visitor country, "
    "country of origin, home country, hometown, country, pays, país, origen, origine, herkunft, land, "
    "paese, negara, asal, страна, 국가, 국적, ip 属地, 国家, 国籍, 居住地",
    "language": "original language, review language, language, lang, language code, langue, idioma, "
    "sprache, 언어, 语言, 言語",
    "trip_type": "trip type, travel type, traveler type, traveller type, type of trip, traveled with",
    "visitor": "visitor, visitor id, user userId, reviewer id, user id, author id, reviewer link, "
    "reviewer url, author link, author url, profile url, user username, username, reviewer, reviewer name, "
    "reviewer displayName, author name, author title, author, user, nickname, auteur, autor, usuario, "
    "작성자, 닉네임, 用户, 用户名, 投稿者",
    "id": "review id, id, comment id",
    "link": "review link, review url, link, url, permalink",
    "photo_links": "photo links, review image urls, review img urls, review img url, photo urls, photo url, "
    "photos image, photos url, photos, image urls, images",
    "file": "file, file name, photo, image, photo file, image file, image name, photo name, image path, "
    "file path, path, source file, context uri, fichier, archivo, datei, 파일, 파일명, 文件名",
    "source": "source",
    "credit": "credit, photographer, artist, author",
    "licence": "licence, license",
    "review": "review, review id, review link, review url",
    "labels": "labels, label, labelAnnotations, "
    "annotations, annotation, tags, tag, keywords, labelAnnotations description, "
    "responses labelAnnotations description, labels description, labels name, description",
    "caption": "caption, captions",
}
FIELDS = tuple(HEADERS)
PHOTO_ONLY = ("file", "source", "credit", "licence", "review", "labels", "caption")
REVIEW_ONLY = ("text", "title", "rating", "language", "id", "photo_links")

# Exports whose headers would mislead: the headers that give one away, and what its fields are there.
# An empty header means that the export lacks the field.
EXPORTS = {
    "Apify Google Maps": (
        "stars, publishedAtDate, title",
        {"attraction": "title", "rating": "stars", "language": "originalLanguage", "link": "reviewUrl"}
        | {"visitor": "reviewerId, reviewerUrl, name", "origin": ""},
    ),
    "Outscraper": (
        "review_rating, review_datetime_utc",
        {"attraction": "name, place name", "rating": "review_rating", "date_mdy": "review_datetime_utc"}
        | {"text": "review_text", "origin": "", "written": ""},
    ),
    "Google Business Profile": ("starRating, createTime", {"id": "reviewId, name", "origin": ""}),
}


def folded(names: str) -> list[str]:
    return [fold(name) for name in names.split(",") if name]


NAMES = {field: folded(names) for field, names in HEADERS.items()}
KNOWN = {name for names in NAMES.values() for name in names}
